#include "workspace/properties.h"

#include "model/each.h"
#include "repair/attack.h"

static GPtrArray *due_in(const TestFile *file)
{
    GPtrArray *tests = g_ptr_array_new();

    EACH (Test, test, file->tests)
        if (test->status == STATUS_PASSED &&
            (test->flags & (TEST_PROPERTY | TEST_ATTACKED | TEST_GRANTED)) == TEST_PROPERTY)
            g_ptr_array_add(tests, test);
    return tests;
}

gboolean properties_are_due(const Lab *lab)
{
    EACH (const TestFile, file, lab->ledger->files) {
        g_autoptr(GPtrArray) tests = due_in(file);

        if (tests->len > 0)
            return TRUE;
    }
    return FALSE;
}

gboolean properties_refute(Lab *lab, const Case *sought, gint64 until)
{
    gboolean refuted = FALSE;

    EACH (const TestFile, file, sought->scope) {
        g_autoptr(GPtrArray) tests = due_in(file);

        if (tests->len == 0 || g_get_monotonic_time() >= until)
            continue;

        const Test *failed = attack_code(sought, tests);
        g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lab->lock);

        if (budget_spent(&sought->budget))
            break;
        EACH (Test, test, tests)
            test->flags |= test == failed ? TEST_DUE : failed == NULL ? TEST_ATTACKED : 0;
        if (failed != NULL)
            lab->settled = 0;
        refuted |= failed != NULL;
    }
    return refuted;
}
