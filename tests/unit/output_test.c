#include "unit.h"

#include "client/render/changes.h"
#include "client/render/diff.h"
#include "client/render/place.h"
#include "client/render/report.h"

#include <fcntl.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

static char printed[BUFSIZ];
static FILE *terminal;
static int screen;

/* Prints to a pseudo-terminal, so that styles show. */
static int set_up(void **state)
{
    struct termios modes;

    (void)state;
    screen = posix_openpt(O_RDWR | O_NOCTTY);
    if (screen < 0 || unlockpt(screen) < 0 || tcgetattr(screen, &modes) < 0)
        return -1;
    cfmakeraw(&modes);
    tcsetattr(screen, TCSANOW, &modes);
    terminal = fdopen(open(ptsname(screen), O_WRONLY | O_NOCTTY), "w");
    setenv("TERM", "xterm", 1);
    return chdir("/usr/lib");
}

static void begin(bool colour)
{
    setenv("NO_COLOR", colour ? "" : "1", 1);
    output_use(terminal);
}

static const char *output(void)
{
    size_t length = 0;

    fputc('\0', terminal);
    fflush(terminal);
    do
        assert_int_equal(read(screen, &printed[length], 1), 1);
    while (printed[length++] && length < sizeof printed);
    return printed;
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("\"%s\" is not in:\n%s", part, text);
}

static void text_cannot_drive_the_terminal(void **state)
{
    (void)state;
    begin(false);
    put_line(STYLE_BAD, "%s", "\033[2J\r\n\a\x7f \xc2\x9b \xe2\x80\xae \xe9 \xf0\x9f\t%s é😀");
    assert_string_equal(output(),
                        "\\x1b[2J\\x0d\\x0a\\x07\\x7f \\u009b \\u202e \\xe9 \\xf0\\x9f\t%s é😀\n");
}

static void long_text_is_cut_with_a_count(void **state)
{
    (void)state;
    begin(false);
    put_text("a\r\n\nb\nc\nd\n", "  ", 3);
    put_count(1002003, "fix", "fixes");
    end_line();
    assert_string_equal(output(), "  a\n\n  b\n  ... and 2 more lines\n1,002,003 fixes\n");
}

static void a_diff_highlights_whole_changed_words(void **state)
{
    (void)state;
    begin(true);
    render_diff("--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-f(café, 1)\r\n+f(cafè, 1)\r\n");
    assert_holds(output(), "\033[32m+f(\033[m\033[7;32mcafè\033[m\033[32m, 1)\033[m\n");
    assert_holds(printed, "\033[7;31mcafé\033[m");
}

static void paths_start_from_the_user(void **state)
{
    static const char *const cases[][3] = {
        {"/p/app", "/p/app/src/a.js", "src/a.js"},
        {"/p/app/test/deep", "/p/app/src/a.js", "../../src/a.js"},
        {"/p/app2", "/p/app/a.js", "../app/a.js"},
        {"/home/me", "/p/app/a.js", "/p/app/a.js"},
        {"/", "/p/a.js", "/p/a.js"},
    };

    (void)state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        AUTO_FREE char *path = place_relative(cases[i][0], cases[i][1]);

        assert_string_equal(path, cases[i][2]);
    }
}

static void a_report_without_a_fix_still_helps(void **state)
{
    json_auto_t *report =
        json_pack("{s:s, s:s, s:{s:i, s:i}, s:[], s:[{s:s, s:i, s:i, s:s, s:i, s:i, s:b}],"
                  " s:{s:i, s:b, s:[{s:s, s:i}]}}",
                  "root", "/usr", "state", "red", "tests", "failed", 7, "passed", 1, "failures",
                  "suspects", "file", "a.js", "line", 3, "column", 5, "code", "x--;", "failing", 7,
                  "passing", 0, "edited", true, "search", "candidates", 1200, "complete", true,
                  "tried", "family", "guard", "candidates", 1200);

    (void)state;
    for (int i = 0; i < 7; i++)
        json_array_append_new(json_object_get(report, "failures"),
                              json_pack("{s:s, s:s, s:i, s:s}", "test", "adds", "file", "lib/t.js",
                                        "line", i + 1, "message", "1 !== 2"));
    begin(false);
    render_report(&(Invocation){.options[OPTION_DIR] = "it's"}, report);
    assert_holds(output(), "t.js:5: failed: adds\n    1 !== 2\n... and 2 more failed");
    assert_holds(printed, "\n../a.js:3:5: suspect: reached by 7 failing tests and 0 passing; edit");
    assert_holds(printed, "\nred: 7 failed, 1 passed\nNo fix among 1,200 candidates.\n    guard");
    assert_holds(printed, ": darn why -C 'it'\\''s'\n");

    json_object_update_new(report, json_pack("{s:b, s:s}", "busy", true, "phase", "searching"));
    begin(false);
    render_report(&(Invocation){0}, report);
    assert_holds(output(), "No fix among 1,200 candidates so far; still searching.");
}

static void a_change_is_only_to_be_rejected_if_a_test_can_show_it(void **state)
{
    static const char *const domains[] = {"output", "return"};

    (void)state;
    for (size_t i = 0; i < COUNT(domains); i++) {
        json_auto_t *result = json_pack("{s:s, s:[{s:s, s:s, s:[s]}]}", "root", "/", "changes",
                                        "id", "c1", "verdict", "changed", "domains", domains[i]);

        begin(false);
        render_comparison(&(Invocation){0}, result);
        assert_holds(output(), "darn accept c1");
        assert_int_equal(strstr(printed, "darn reject c1") != NULL, i == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_cannot_drive_the_terminal),
        cmocka_unit_test(long_text_is_cut_with_a_count),
        cmocka_unit_test(a_diff_highlights_whole_changed_words),
        cmocka_unit_test(paths_start_from_the_user),
        cmocka_unit_test(a_report_without_a_fix_still_helps),
        cmocka_unit_test(a_change_is_only_to_be_rejected_if_a_test_can_show_it),
    };

    return cmocka_run_group_tests(tests, set_up, NULL);
}
