package io.github.emcue.internal.protocol;

/** A call, structure or record. One method describes it for both encoding and decoding. */
abstract class Fields implements Cloneable {
  abstract void fields(Codec c);

  final Fields shallowCopy() {
    try {
      return (Fields) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
