/* What the runner looks for in the text that the daemon instruments. */
#pragma once

#define MARK_FILE "/*darn:" /* on a file's last line, before the probe of its top level */
#define MARK_PROBE "darn_hit("
#define MARK_LENS "darn_lens(" /* the runner writes code in place of this call */

/* Around each choice, which has its lines to itself. The first is followed by its site and its
 * number. Blanking all that lies between them leaves a valid switch. */
#define MARK_OPEN "/*darn<"
#define MARK_CLOSE "/*darn>*/"
