#include "workspace/errand.h"

struct Errand {
    Answerer answerer;
    Question question;
    GMutex lock;
    json_t *answer;
    GError *error;
};

Errand *errand_new(Answerer answerer, const Question *question)
{
    Errand *errand = g_atomic_rc_box_new0(Errand);

    errand->answerer = answerer;
    errand->question = (Question){
        .root = g_strdup(question->root),
        .folder = g_strdup(question->folder),
        .targets = question->targets != NULL ? g_strdupv(question->targets) : g_new0(char *, 1),
        .test = g_strdup(question->test),
        .id = g_strdup(question->id),
        .since = g_strdup(question->since),
        .timeline = question->timeline,
        .timeout = question->timeout,
        .anyway = question->anyway,
        .together = question->together,
        .brief = question->brief,
        .sort = question->sort,
    };
    g_mutex_init(&errand->lock);
    return errand;
}

Errand *errand_ref(Errand *errand)
{
    return g_atomic_rc_box_acquire(errand);
}

static void errand_clear(gpointer data)
{
    Errand *errand = data;

    g_free(errand->question.root);
    g_free(errand->question.folder);
    g_strfreev(errand->question.targets);
    g_free(errand->question.test);
    g_free(errand->question.id);
    g_free(errand->question.since);
    g_mutex_clear(&errand->lock);
    json_decref(errand->answer);
    g_clear_error(&errand->error);
}

void errand_unref(Errand *errand)
{
    g_atomic_rc_box_release_full(errand, errand_clear);
}

void errand_run(Errand *errand, const Case *sought)
{
    g_autoptr(GError) error = NULL;
    json_auto_t *answer = errand->answerer(sought, &errand->question, &error);

    if (sought->budget.cancel != NULL && cancel_requested(sought->budget.cancel))
        return;

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&errand->lock);

    json_decref(errand->answer);
    g_clear_error(&errand->error);
    errand->answer = g_steal_pointer(&answer);
    errand->error = g_steal_pointer(&error);
}

gboolean errand_is_done(Errand *errand)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&errand->lock);

    return errand->answer != NULL || errand->error != NULL;
}

json_t *errand_finish(Errand *errand, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&errand->lock);

    if (errand->error != NULL)
        g_propagate_error(error, g_steal_pointer(&errand->error));
    return g_steal_pointer(&errand->answer);
}
