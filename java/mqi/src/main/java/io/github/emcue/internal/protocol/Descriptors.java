package io.github.emcue.internal.protocol;

import java.nio.ByteBuffer;

/** Copies descriptors, before a reply overwrites them. */
public final class Descriptors {
  private Descriptors() {}

  public static OD copy(OD od) {
    OpenCall call = new OpenCall();
    call.od = od;
    return copy(call, new OpenCall()).od;
  }

  public static MD copy(MD md) {
    GetCall call = new GetCall();
    call.md = md;
    return copy(call, new GetCall()).md;
  }

  public static SD copy(SD sd) {
    SubscribeCall call = new SubscribeCall();
    call.sd = sd;
    return copy(call, new SubscribeCall()).sd;
  }

  private static <T extends Call> T copy(T from, T to) {
    ByteBuffer frame = new Encoder().frame(Protocol.KIND_CALL, 0, 0, from, Protocol.MAX_PAYLOAD);
    to.fields(new Decoder(frame.position(Header.LENGTH), false));
    return to;
  }
}
