package darn;

import edu.mit.csail.sdg.alloy4.ErrorFatal;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Bounds the processor time of one request. Nothing can interrupt a translation, so one that runs
 * over is answered for, and the runner ends.
 */
final class Timer {

    private static final long LOOK_EVERY_MS = 100;

    private final Channel channel;
    private long limitMs;
    private long request; // counts up at the start and at the end of each

    Timer(Channel channel) {
        this.channel = channel;
        Thread thread = new Thread(this::watch);
        thread.setDaemon(true);
        thread.start();
    }

    Message limit(long ms, Supplier<Message> work) {
        advance(ms);
        try {
            return work.get();
        } catch (OutOfMemoryError | ErrorFatal error) {
            if (error instanceof OutOfMemoryError || error.getCause() instanceof OutOfMemoryError) {
                return late();
            }
            throw error;
        } finally {
            advance(0);
        }
    }

    private static Message late() {
        return Message.event("done").with("late", true).with("spent", true);
    }

    private synchronized void advance(long ms) {
        limitMs = ms;
        request++;
        notifyAll();
    }

    private static long spentMs() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    }

    private synchronized void watch() {
        try {
            for (;;) {
                long watched = request;
                wait(limitMs == 0 ? 0 : LOOK_EVERY_MS);
                for (
                    long from = request == watched ? spentMs() : 0;
                    request == watched && limitMs > 0;
                    wait(LOOK_EVERY_MS)
                ) {
                    if (spentMs() - from > limitMs) {
                        channel.send(late());
                        Runtime.getRuntime().halt(0);
                    }
                }
            }
        } catch (InterruptedException ignored) {
            // Nothing interrupts this thread.
        }
    }
}
