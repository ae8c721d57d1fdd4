#include "client/shell/glance.h"

#include "client/link.h"
#include "proto/places.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { DEADLINE_MS = 20, THOUSAND = 1000, DECIMAL = 10 };

static void give_up(int number)
{
    (void)number;
    _exit(EXIT_GREEN);
}

/* A signal also ends the waits that no timeout covers: a full backlog, a home folder on NFS. */
static void set_deadline(void)
{
    const char *given = getenv("DARN_PROMPT_MS");
    const long asked = given ? strtol(given, NULL, DECIMAL) : 0;
    const long ms = asked > 0 ? asked : DEADLINE_MS;

    signal(SIGALRM, give_up);
    setitimer(ITIMER_REAL,
              &(struct itimerval){.it_value = {ms / THOUSAND, ms % THOUSAND * THOUSAND}}, NULL);
}

static json_t *ask(const char *method, const char *folder, json_t **error)
{
    AUTO_FREE char *dir = folder ? realpath(folder, NULL) : getcwd(NULL, 0);
    AUTO_LINK Link *link = dir && places_daemon_is_running() ? link_connect(error) : NULL;

    if (!link)
        return NULL;

    json_auto_t *params = must(json_pack("{s:o}", "dir", protocol_pack_bytes(dir)));
    json_auto_t *workspace = link_call(link, METHOD_GLANCE, json_incref(params), error);

    if (!workspace || strcmp(method, METHOD_GLANCE) == 0)
        return json_incref(workspace);

    json_auto_t *greeting = link_greet(link, error);

    return greeting ? link_call(link, method, json_incref(params), error) : NULL;
}

json_t *glance(const char *method, const char *folder)
{
    json_auto_t *error = NULL;

    set_deadline();

    json_t *result = ask(method, folder, &error);

    signal(SIGALRM, SIG_IGN);
    return result;
}
