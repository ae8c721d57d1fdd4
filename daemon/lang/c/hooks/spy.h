/* The spy: a library that is preloaded into a project's own build and test commands, and that logs
 * each program as it starts.
 *
 * A record of the log is strings, each ended by a zero byte: the fields below, the arguments, and
 * the environment. */
#pragma once

#define SPY_PREFIX "DARN_C_SPY_"
#define SPY_LOG SPY_PREFIX "LOG"
#define SPY_ROOT SPY_PREFIX "ROOT"   /* of the view, with a slash at its end */
#define SPY_SINCE SPY_PREFIX "SINCE" /* what is newer than this many nanoseconds has been built */
#define SPY_STUB SPY_PREFIX "STUB"   /* if set, a built program succeeds without running */

/* The id of the nearest program up. Each program overwrites it in place, so it has a fixed size. */
#define SPY_PARENT SPY_PREFIX "PARENT"
#define SPY_NOBODY "0000000000000000000000000000"

typedef enum {
    FIELD_ID,
    FIELD_PARENT,
    FIELD_PID,
    FIELD_PROGRAM,    /* as it was asked for, which may be a script or a link */
    FIELD_EXECUTABLE, /* what the kernel runs */
    FIELD_FOLDER,
    FIELD_STREAMS,   /* equal for programs with the same standard input and output */
    FIELD_ORIGIN,    /* "stubbed" or "built" if the build made it, and otherwise empty */
    FIELD_ARGUMENTS, /* how many */
    FIELD_VARIABLES,
    FIELDS
} SpyField;
