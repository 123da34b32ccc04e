package fernc.player;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * A model with a thread and an OpenGL ES context of its own, for an app that has neither.
 *
 * <p>Any thread may use it. Work is done in the order in which it came, once the model has opened.
 * Give it to CameraX as an analyzer's executor, and use {@link #call} in the analyzer.
 *
 * @param <M> the model's class
 */
public final class ModelThread<M extends Player> implements Executor, AutoCloseable {
    private final ExecutorService worker = Executors.newSingleThreadExecutor(this::newThread);
    private final OffscreenContext context = new OffscreenContext();
    private volatile Thread thread;
    private M model;
    private RuntimeException failure;

    /** Opens a model, on its thread. */
    public interface Opener<M> {
        M open() throws IOException;
    }

    /** Uses the model, on its thread. What the model returns is overwritten by later jobs. */
    public interface Job<M, R> {
        R run(M model);
    }

    /** Returns at once. If the model cannot open, every job fails with the cause. */
    public ModelThread(Opener<M> opener) {
        worker.execute(() -> {
            try {
                context.open();
                model = opener.open();
            } catch (Exception error) {
                failure = unchecked(error);
            }
        });
    }

    /** Does a job and returns its result, or throws what it threw. Do not wait on the UI thread. */
    public <R> R call(Job<M, R> job) {
        if (Thread.currentThread() == thread) {
            return run(job);
        }
        Future<R> result = submit(job);
        // The job may be reading the caller's image, so not even an interrupt ends the wait.
        boolean wasInterrupted = false;
        try {
            while (true) {
                try {
                    return result.get();
                } catch (InterruptedException interruption) {
                    wasInterrupted = true;
                }
            }
        } catch (ExecutionException error) {
            if (error.getCause() instanceof Error) {
                throw (Error) error.getCause();
            }
            throw unchecked(error.getCause());
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Queues a job, and returns at once. Keep any image that it reads open until it has run. */
    public <R> Future<R> submit(Job<M, R> job) {
        return worker.submit(() -> run(job));
    }

    /** Queues a task for the model's thread. */
    @Override
    public void execute(Runnable task) {
        worker.execute(() -> {
            try {
                task.run();
            } catch (Exception | Error error) {
                // If this escaped, the executor would replace the thread and lose the context.
                thread.getUncaughtExceptionHandler().uncaughtException(thread, error);
            }
        });
    }

    /**
     * Returns at once. The model, the context and the thread end after the work that is queued.
     * Later work is refused with a RejectedExecutionException.
     */
    @Override
    public void close() {
        worker.shutdown();
    }

    private <R> R run(Job<M, R> job) {
        if (model == null) {
            throw failure != null ? failure : new FerncException("the opener gave no model");
        }
        return job.run(model);
    }

    private Thread newThread(Runnable work) {
        thread = new Thread(() -> {
            try {
                work.run();
            } finally {
                if (model != null) {
                    model.release();
                }
                context.close();
            }
        }, "fernc-model");
        return thread;
    }

    /** Kotlin may throw a checked exception from anywhere. */
    private static RuntimeException unchecked(Throwable cause) {
        return cause instanceof RuntimeException
                ? (RuntimeException) cause : new FerncException(cause.toString(), cause);
    }
}
