package io.github.emcue.internal.protocol;

/** A call, structure or record. One method describes it for both encoding and decoding. */
abstract class Fields {
  abstract void fields(Codec c);
}
