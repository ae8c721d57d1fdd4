#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "lang/c/hooks/hooks.h"

enum { HANDLER_FRAMES = 2, STACK_SIZE = 1 << 16 };

static void note_frame(Frame *frame, char *address)
{
    Dl_info info;
    struct link_map *module = NULL;

    memset(frame, 0, sizeof *frame);
    if (dladdr1(address, &info, (void **)&module, RTLD_DL_LINKMAP) == 0)
        return;
    frame->offset = (uintptr_t)address - module->l_addr;
    if (*module->l_name != '\0')
        strncpy(frame->module, module->l_name, sizeof frame->module - 1);
    else if (readlink("/proc/self/exe", frame->module, sizeof frame->module - 1) < 0)
        frame->offset = 0;
}

static void on_crash(int signal)
{
    void *stack[HANDLER_FRAMES + MOST_FRAMES];
    int depth = backtrace(stack, HANDLER_FRAMES + MOST_FRAMES);

    /* Each address but the first is one to return to, and so lies just past its call. */
    console->frame_count = 0;
    for (int i = HANDLER_FRAMES; i < depth; i++)
        note_frame(&console->frames[console->frame_count++],
                   (char *)stack[i] - (i > HANDLER_FRAMES));
    raise(signal);
}

void crash_trace(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    static char spare_stack[STACK_SIZE];
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_ONSTACK};
    struct sigaction before;
    stack_t stack;
    void *unused;

    /* Its first call loads a library, which a broken heap would not survive. */
    backtrace(&unused, 1);
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
}
