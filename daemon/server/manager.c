#include "server/manager.h"

#ifdef HAVE_SYSTEMD

#include <systemd/sd-daemon.h>

int manager_take_socket(void)
{
    return sd_listen_fds(1) > 0 ? SD_LISTEN_FDS_START : -1;
}

void manager_notify(const char *state)
{
    sd_notify(0, state);
}

#else

int manager_take_socket(void)
{
    return -1;
}

void manager_notify(const char *state)
{
    (void)state;
}

#endif
