package io.github.emcue.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A running emcue command. Its pipes are served by threads, so that no wait is without an end. */
final class Child {
  /** How long a command, a start or a stop may take. */
  private static final long DEADLINE_SECONDS = 120;

  /** How much of standard error is kept. */
  private static final int MAX_ERRORS = 1 << 20;

  private final String name;
  private final Process process;
  private final Future<String> errors;

  Child(ProcessBuilder command) {
    name = "emcue " + command.command().get(1);
    try {
      process = command.start();
    } catch (IOException e) {
      throw new IllegalStateException(
          e.getMessage() + "; set EMCUE_BINARY to an emcue program that this machine can run", e);
    }
    errors =
        inBackground(
            () -> {
              byte[] kept = process.getErrorStream().readNBytes(MAX_ERRORS);
              process.getErrorStream().transferTo(OutputStream.nullOutputStream());
              return new String(kept, UTF_8);
            });
  }

  /** Returns standard output up to its end or its first NUL, while the command runs on. */
  String readUntilNul() {
    return await(
        inBackground(
            () -> {
              var bytes = new ByteArrayOutputStream();
              for (int b; (b = process.getInputStream().read()) > 0; ) {
                bytes.write(b);
              }
              return bytes.toString(UTF_8);
            }));
  }

  /**
   * Gives the command all its input, waits for its end, and returns its standard output.
   *
   * @throws IllegalStateException with all that the command printed, if it failed
   */
  String finish(byte[] input) {
    Future<String> output =
        inBackground(() -> new String(process.getInputStream().readAllBytes(), UTF_8));
    // A command that ends before it has read everything says why, so a broken pipe is not reported.
    var unused =
        inBackground(
            () -> {
              try (OutputStream in = process.getOutputStream()) {
                in.write(input);
              }
              return null;
            });
    int status = await(process.onExit()).exitValue();
    if (status != 0) {
      throw new IllegalStateException(
          "%s ended with status %d:%n%s%s"
              .formatted(name, status, await(output), errors())
              .strip());
    }
    return await(output);
  }

  /** Returns standard error, once the command has ended. */
  String errors() {
    return await(errors);
  }

  private <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    var thread = new Thread(task, name + " pipe");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  /** An interrupt is kept for the caller, because a test that timed out must still clean up. */
  private <T> T await(Future<T> future) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(DEADLINE_SECONDS);
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return future.get(end - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } catch (TimeoutException e) {
      process.destroy();
      throw new IllegalStateException(
          "%s did not answer in %d seconds, and was ended".formatted(name, DEADLINE_SECONDS), e);
    } catch (ExecutionException e) {
      process.destroy();
      throw new IllegalStateException("cannot read what " + name + " printed", e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
