/* What the daemon and darn-launch, the first process of every sandbox, say to each other.
 *
 * They share a sequenced-packet socket. The launcher sends one LaunchReady, with a descriptor of
 * the view's root, and later the program's wait status as an int. The daemon sends LaunchOrders of
 * one byte, and the launcher sends LAUNCH_THAW back once it has obeyed that. End of file, which is
 * also what the daemon's death looks like, ends the sandbox. */
#pragma once

#include "exec/sandbox.h"

#include <sys/socket.h>
#include <sys/statfs.h>

#define LAUNCH_PROGRAM "darn-launch"
#define LAUNCH_CONTROL_FD (SANDBOX_CHANNEL_FD + 1)

typedef struct {
    struct statfs usage;      /* of the view, before the program could change it */
    gboolean private_network; /* the launcher made a network namespace */
} LaunchReady;

typedef enum { LAUNCH_FREEZE = 'f', LAUNCH_THAW = 't', LAUNCH_KILL = 'k' } LaunchOrder;

/* Room for the one descriptor that travels with LaunchReady. */
typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} LaunchRights;
