/* The bound on the C runner's objects and programs. */
#include "scratch.h"

#include "lang/c/runner/session.h"
#include "lang/c/runner/store.h"

#include <utime.h>

Session session;

static void keep(const char *name, off_t mebibytes)
{
    g_autofree char *path = g_build_filename(session.store, name, NULL);

    save("draft", "");
    assert_int_equal(truncate("draft", mebibytes << 20), 0);
    store_keep("draft", path);
}

static void writing_prunes_what_is_not_in_use(void **state)
{
    session.store = *state;
    keep("darn-old", 450);
    assert_int_equal(utime("darn-old", &(struct utimbuf){1, 1}), 0);
    keep("darn-first", 30);
    assert_int_equal(access("darn-old", F_OK), 0);
    keep("darn-second", 30);
    assert_int_equal(access("darn-old", F_OK), -1);
    keep("darn-large", 450);
    assert_true(store_has("darn-large") && store_has("darn-first"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(writing_prunes_what_is_not_in_use)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
