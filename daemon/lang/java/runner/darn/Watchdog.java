package darn;

import java.util.concurrent.locks.LockSupport;

/**
 * Ends a run that takes too long without spending its fuel: one that sleeps, waits, or does its work
 * in a library. If that fails, the daemon ends the runner.
 */
final class Watchdog {

    private static final long TICK_NANOS = 20_000_000;

    private Thread thread;
    private Thread watched;
    private long deadline;
    private boolean fired;
    private boolean resting;

    /** Starts watching the calling thread. */
    synchronized void arm(long ms) {
        watched = Thread.currentThread();
        deadline = System.nanoTime() + ms * 1_000_000;
        fired = false;
        if (thread == null) {
            thread = new Thread(this::watch, "darn watchdog");
            thread.setDaemon(true);
            thread.start();
        } else if (resting) {
            LockSupport.unpark(thread);
        }
    }

    /** Returns whether the time ran out. */
    synchronized boolean disarm() {
        watched = null;
        Thread.interrupted();
        return fired;
    }

    private void watch() {
        for (;;) {
            if (check()) {
                LockSupport.parkNanos(TICK_NANOS);
            } else {
                LockSupport.park();
            }
        }
    }

    private synchronized boolean check() {
        resting = watched == null;
        if (!resting && System.nanoTime() - deadline > 0) {
            fired = true;
            Fuel.drain();
            watched.interrupt();
        }
        return !resting;
    }
}
