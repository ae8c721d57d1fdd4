/* The console: memory that the runner shares with a test program and with all that it starts.
 *
 * The runner sets it up before each run, and reads it afterwards or while the program waits for
 * it. The hooks, a library that every test program is linked with, are on the other side. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CONSOLE_VARIABLE "DARN_C_CONSOLE" /* the path of the memory */
#define SERVER_VARIABLE "DARN_C_SERVER"   /* set for a program that is to serve forks */

enum {
    SERVER_FD = 198, /* a byte asks for a fork, and Notes come back; tests seldom get this far */
    MOST_PROBES = 1 << 24,
    MOST_SITES = 1 << 14,
    MOST_CASES = 1 << 16,
    MOST_MEMBERS = 256,
    MOST_FRAMES = 12,
    NAME_SIZE = 512,
};

/* A variant that shares a run with others, for as long as it agrees with the first. */
typedef struct {
    uint32_t variant;
    uint64_t parting; /* 0, or a number that those who left together and alike have in common */
} Member;

typedef struct {
    char module[NAME_SIZE];
    uintptr_t offset;
} Frame;

typedef enum {
    CASES_ALL,    /* cmocka runs as it would without darn */
    CASES_LIST,   /* each case is named in a note, and none runs */
    CASES_WANTED, /* only the wanted ones run */
} CaseMode;

typedef struct {
    int64_t fuel;
    int64_t case_fuel; /* unless it is 0, what each case starts with */
    bool starved;
    int32_t child; /* the fork that is running, which leads a process group */

    CaseMode cases;
    bool stepping; /* the program sends a note between cases, and waits for the answer */

    uint64_t visits;
    uint32_t convoy_size;
    uint32_t hit_words; /* how many of `hits` may be other than 0 */
    bool traces;        /* a fatal signal is to leave its stack in `frames` */
    uint32_t frame_count;

    Member convoy[MOST_MEMBERS];
    Frame frames[MOST_FRAMES];
    bool wanted[MOST_CASES];
    uint16_t choices[MOST_SITES];
    bool visited[MOST_SITES];
    uint32_t hits[MOST_PROBES / 32];
} Console;

typedef enum {
    NOTE_NAMED,   /* a case, with its name */
    NOTE_BEGINS,  /* the case with this number */
    NOTE_BETWEEN, /* a group of cases has ended */
    NOTE_ENDED,   /* the fork, with this status */
} NoteKind;

typedef struct {
    NoteKind kind;
    int32_t number;
    char name[NAME_SIZE];
} Note;
