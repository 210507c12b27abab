package io.github.emcue.bench;

import io.github.emcue.junit.QueueManager;

/** Prints the milliseconds that a virtual machine waits for its first queue manager. */
public final class FirstStart {
  private FirstStart() {}

  /** Takes the path of the emcue binary. */
  public static void main(String[] args) {
    System.setProperty("emcue.binary", args[0]);
    long start = System.nanoTime();
    QueueManager qmgr = QueueManager.start("DEFINE QLOCAL(REQUESTS)");
    System.out.println((System.nanoTime() - start) / 1e6);
    qmgr.close();
  }
}
