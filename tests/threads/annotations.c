/* Tells ThreadSanitizer of GLib's locks and queues, which it cannot see inside the library. Each
 * function here takes the place of GLib's own for darn's code. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

/* NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming) */
const char *__tsan_default_suppressions(void)
{
    /* Jansson counts references atomically, after a plain read to see if the value is immortal. */
    return "called_from_lib:libglib-2.0.so\ncalled_from_lib:libjansson.so\n"
           "race_top:json_incref\nrace_top:json_decref\n";
}

static gpointer acquired(gpointer lock, gpointer result)
{
    __tsan_acquire(lock);
    return result;
}

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    __tsan_release(mutex);
    return acquired(mutex, GINT_TO_POINTER(REAL(g_cond_wait_until)(cond, mutex, end_time))) != NULL;
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    g_cond_wait_until(cond, mutex, g_get_monotonic_time() + G_TIME_SPAN_DAY);
}

void g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    __tsan_release(queue);
    REAL(g_async_queue_push)(queue, data);
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
    return acquired(queue, REAL(g_async_queue_pop)(queue));
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    return acquired(queue, REAL(g_async_queue_try_pop)(queue));
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
    return acquired(queue, REAL(g_async_queue_timeout_pop)(queue, timeout));
}

/* A pool's own data is this. It orders pushes before the work, and the work before the pool's end.
 */
typedef struct {
    GFunc work;
    gpointer data;
} Work;

static void work_in_order(gpointer item, gpointer data)
{
    Work *work = acquired(data, data);

    work->work(item, work->data);
    __tsan_release(&work->data);
}

GThreadPool *g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                               GError **error)
{
    Work *work = g_memdup2(&(Work){func, user_data}, sizeof *work);

    return REAL(g_thread_pool_new)(work_in_order, work, max_threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    __tsan_release(pool->user_data);
    return REAL(g_thread_pool_push)(pool, data, error);
}

/* NOLINTNEXTLINE(readability-identifier-naming) */
void g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
    Work *work = pool->user_data;

    REAL(g_thread_pool_free)(pool, immediate, wait_);
    __tsan_acquire(&work->data);
}

/* Whoever drops the last reference comes after all who held one. */
gboolean g_atomic_ref_count_dec(gatomicrefcount *arc)
{
    return __atomic_sub_fetch(arc, 1, __ATOMIC_ACQ_REL) == 0;
}

gboolean g_atomic_ref_count_compare(gatomicrefcount *arc, gint val)
{
    return __atomic_load_n(arc, __ATOMIC_ACQUIRE) == val;
}

void g_atomic_rc_box_release_full(gpointer mem_block, GDestroyNotify clear_func)
{
    __tsan_release(mem_block);
    REAL(g_atomic_rc_box_release_full)(acquired(mem_block, mem_block), clear_func);
}

void g_ptr_array_unref(GPtrArray *array)
{
    __tsan_release(array);
    REAL(g_ptr_array_unref)(acquired(array, array));
}
