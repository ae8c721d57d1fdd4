/* The names and limits of the socket protocol, which socket.md specifies. */
#pragma once

#include <jansson.h>

#define PROTOCOL_VERSION 1

/* Of one line, without its end. */
#define PROTOCOL_MAX_REQUEST (4UL << 20)
#define PROTOCOL_MAX_REPLY (64UL << 20)

#define METHOD_HELLO "hello"
#define METHOD_GLANCE "glance"
#define METHOD_CHECK "check"
#define METHOD_TESTS "tests"
#define METHOD_REPAIR "repair"
#define METHOD_WATCH "watch"
#define METHOD_UNWATCH "unwatch"
#define METHOD_LIST "list"
#define METHOD_PAUSE "pause"
#define METHOD_RESUME "resume"
#define METHOD_STATUS "status"
#define METHOD_SUBSCRIBE "subscribe"
#define METHOD_UNSUBSCRIBE "unsubscribe"
#define METHOD_RERUN "rerun"
#define METHOD_FIXES "fixes"
#define METHOD_SHOW "show"
#define METHOD_APPLY "apply"
#define METHOD_UNDO "undo"
#define METHOD_DISMISS "dismiss"
#define METHOD_MARK "mark"
#define METHOD_WHY "why"
#define METHOD_COVERAGE "coverage"
#define METHOD_CFG "cfg"
#define METHOD_MUTANTS "mutants"
#define METHOD_AMPLIFY "amplify"
#define METHOD_CHANGES "changes"
#define METHOD_ACCEPT "accept"
#define METHOD_REJECT "reject"
#define METHOD_DOCTOR "doctor"
#define METHOD_STOP "stop"

#define NOTIFICATION_REPORT "report"
#define NOTIFICATION_PROGRESS "progress"

typedef enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,

    RPC_FAILED = 1,
    RPC_WRONG_VERSION = 2,
    RPC_NO_WORKSPACE = 3,
    RPC_NOT_FOUND = 4,
    RPC_STALE = 5,
    RPC_TOO_LARGE = 6,
} RpcCode;

/* The protocol's `bytes`: a string where the text is UTF-8, otherwise an array of its bytes. */
json_t *protocol_pack_bytes(const char *text);

/* The reverse, to be freed. NULL if the value is not `bytes`. */
char *protocol_unpack_bytes(const json_t *value);
