package io.github.emcue.internal.link;

/** Ends the wait of one call, from another thread. It also works before the call has begun. */
public final class Cancellation {
  private boolean cancelled;
  private Runnable action;

  public void cancel() {
    Runnable pending;
    synchronized (this) {
      cancelled = true;
      pending = action;
      action = null;
    }
    if (pending != null) {
      pending.run();
    }
  }

  public synchronized boolean isCancelled() {
    return cancelled;
  }

  /** Says what cancelling does from now on, and does it at once if that has happened. */
  public void onCancel(Runnable action) {
    synchronized (this) {
      if (!cancelled) {
        this.action = action;
        return;
      }
    }
    action.run();
  }
}
