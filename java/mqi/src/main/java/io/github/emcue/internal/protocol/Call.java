package io.github.emcue.internal.protocol;

import java.nio.ByteBuffer;

/** A verb's inputs and outputs. As in the MQI, a reply writes its outputs over the inputs. */
public abstract class Call extends Fields {
  Call() {}

  /** Returns the verb's number in a frame's header. */
  public abstract int verb();

  /**
   * Fills in the outputs from a reply's payload. Of a failed call's, only those count that the
   * protocol says do.
   *
   * @throws MalformedException if no queue manager would send the payload
   */
  public final Result decodeReply(ByteBuffer payload) {
    Decoder decoder = new Decoder(payload, true);
    Result result = decoder.structure(new Result());
    // A bare refusal must not zero the descriptors, which the caller may send again.
    if (payload.hasRemaining()) {
      fields(decoder);
    }
    return result;
  }
}
