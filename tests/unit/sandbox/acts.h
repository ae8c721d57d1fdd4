/* What a shell cannot do, done by the test program itself when it is run inside the sandbox. */
#pragma once

/* An address is a loopback TCP port or the path of a socket. Listening on "0" takes any port. */
int act_listen(const char *address);

/* Runs `connect ADDRESS`, `serve ADDRESS` (listens, then connects to itself) or `hoard MEGABYTES`
 * (takes the memory, says so, and stays). Returns an exit status. */
int act(const char *verb, const char *argument);
