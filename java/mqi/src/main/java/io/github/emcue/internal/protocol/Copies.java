package io.github.emcue.internal.protocol;

/** Copies descriptors. A copy shares the arrays, which a reply replaces and never writes into. */
public final class Copies {
  private Copies() {}

  public static MD of(MD md) {
    return (MD) md.shallowCopy();
  }
}
