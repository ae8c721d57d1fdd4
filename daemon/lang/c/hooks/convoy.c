/* Evaluates the conditions of several variants in one run. The first steers the program, and any
 * other leaves the convoy as soon as it disagrees or faults. */
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

#include "lang/c/hooks/hooks.h"
#include "lang/c/hooks/prelude.h"

typedef struct {
    jmp_buf resume;
    uint64_t number;
    int at; /* the member in hand */
    bool pending, value;
} Visit;

static __thread Visit visit __attribute__((tls_model("initial-exec")));

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE};
static struct sigaction usual[NSIG];

static void on_fault(int signal)
{
    if (visit.pending && visit.at > 0)
        _longjmp(visit.resume, 1);
    /* The fault is the program's own, and happens again on return. */
    sigaction(signal, &usual[signal], NULL);
}

void *darn_visit(void)
{
    static bool guarded;

    if (!guarded && console->convoy_size > 1) {
        guarded = true;
        for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
            sigaction(faults[i],
                      &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER},
                      &usual[faults[i]]);
    }
    visit.number = ++console->visits;
    visit.at = -1;
    visit.pending = false;
    return visit.resume;
}

int darn_next(void)
{
    if (visit.pending)
        console->convoy[visit.at].parting = 2 * visit.number + 1;
    do
        visit.at++;
    while (visit.at < (int)console->convoy_size && console->convoy[visit.at].parting != 0);
    visit.pending = visit.at < (int)console->convoy_size;
    return visit.pending ? (int)console->convoy[visit.at].variant : -1;
}

void darn_tell(int value)
{
    visit.pending = false;
    if (visit.at == 0)
        visit.value = value;
    else if (visit.value != value)
        console->convoy[visit.at].parting = 2 * visit.number;
}

int darn_value(void)
{
    return visit.value;
}
