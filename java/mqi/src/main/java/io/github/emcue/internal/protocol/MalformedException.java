package io.github.emcue.internal.protocol;

/** A frame breaks the protocol's layout or its limits. */
public final class MalformedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedException(String message) {
    super(message);
  }
}
