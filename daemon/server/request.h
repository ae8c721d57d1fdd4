/* A request, from its arrival to its answer.
 *
 * A method is a chain of steps on the loop's thread. Each step ends by answering or by naming the
 * next, and then leaves the request alone. If the client hangs up or the timeout passes, no further
 * step is taken. */
#pragma once

#include "server/client.h"
#include "server/params.h"

typedef struct Request Request;
typedef void (*Step)(Request *request);

typedef struct {
    const char *name;
    Step start;
    ParamSet required, optional;
    Find find;         /* how `dir` leads to the workspace */
    GTimeSpan timeout; /* where none is given; 0 for none */
    gboolean before_hello;
    gboolean times_itself; /* `timeout` is the method's to keep, and does not end the request */
} Method;

/* Methods may use the members down to `error`. */
struct Request {
    Client *client;
    const Services *services;
    Params params;
    gint64 arrived, deadline; /* monotonic; a deadline of 0 is none */
    Location location;        /* of `dir` */
    Workspace *workspace;

    /* For work off the loop, which must touch nothing above but `services`, `params` and
     * `location`. */
    char *root;
    Report *report;
    Version *version;
    const Fix *fix; /* in `report` */
    Errand *errand;
    Step answered;   /* takes over once the errand's answer is the `result`; may be NULL */
    json_t *changes; /* of behaviour, that it is about */
    Pipeline *pipeline;
    guint64 generation; /* of the board, when `version` was taken */
    json_t *result;
    GError *error;

    const Method *method;
    json_t *id;
    GHook *observer;
    struct event *timer;
    Step work, next;
    gboolean waiting, ordered;
    guint64 barrier, revision;
    Ticket ticket;
    Until until;
};

/* Checks the parameters, finds the workspace if there is a `dir`, and takes the first step. */
void request_start(Client *client, json_t *id, const Method *method, json_t *params);

/* Takes in every save so far and waits until the work on them has come this far. */
void request_await(Request *request, Until until, Step next);

/* Waits for a generation above `after`, and for nothing else. */
void request_poll(Request *request, Step next);

/* Orders a job and waits until it has come this far. Take in saves first. */
void request_order(Request *request, const Job *job, Until until, Step next);

/* Calls `work` on another thread. If that sets request->error, the request fails with it. */
void request_offload(Request *request, Step work, Step next);

/* Where `test` is an absolute path in the workspace, makes it the path from the root. */
void request_resolve_test(Request *request);

/* Each of these ends the request. */
void request_reply(Request *request, json_t *result); /* takes the reference */
void request_reply_result(Request *request);
void request_reply_written(Request *request); /* the same, once its own writes are taken in */
void request_reply_report(Request *request);
void request_fail(Request *request, const GError *error);
void request_refuse(Request *request, RpcCode code, const char *message);
void request_abandon(Request *request);

/* To offload: waits until the user's decisions are on disk. */
void request_flush_decisions(Request *request);
