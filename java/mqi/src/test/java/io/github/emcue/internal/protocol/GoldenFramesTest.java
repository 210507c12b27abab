package io.github.emcue.internal.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the Java codec to the bytes that the queue manager's own tests pin. */
class GoldenFramesTest {
  private static final Path GOLDEN = Path.of("../../internal/protocol/testdata/frames.golden");
  private static final Map<String, String> frames = new LinkedHashMap<>();

  @BeforeAll
  static void readFrames() throws IOException {
    for (String line : Files.readAllLines(GOLDEN)) {
      int blank = line.lastIndexOf(' ');
      frames.put(line.substring(0, blank), line.substring(blank + 1));
    }
  }

  static Stream<String> samples() {
    return frames.keySet().stream()
        .filter(name -> name.endsWith(" call"))
        .map(name -> name.substring(0, name.lastIndexOf(' ')));
  }

  @ParameterizedTest
  @MethodSource("samples")
  void aCallAndItsReplyEncodeAsTheyDecode(String sample) {
    Call call = decodeCall(sample);
    ByteBuffer encoded = new Encoder().frame(Protocol.KIND_CALL, 0, 7, call, Protocol.MAX_PAYLOAD);
    assertEquals(frames.get(sample + " call"), hex(encoded));

    Result result = call.decodeReply(payload(sample + " reply"));
    assertEquals(frames.get(sample + " reply"), hex(new Encoder().replyFrame(7, result, call)));
  }

  @Test
  void fieldsHaveTheValuesThatWereSent() {
    OpenCall open = (OpenCall) decodeCall("open");
    assertEquals(
        List.of(3, 4, "t5", "t6"),
        List.of(open.od.version, open.od.objectType, open.od.objectName, open.od.objectQMgrName));
    Result result = open.decodeReply(payload("open reply"));
    assertEquals(List.of(2, 3, "t4"), List.of(result.compCode(), result.reason(), result.why()));
  }

  @Test
  void framesWithoutAPayloadMatch() {
    int get = new GetCall().verb();
    assertEquals(frames.get("cancel"), hex(Header.emptyFrame(Protocol.KIND_CANCEL, get, 7)));
    assertEquals(
        frames.get("ended"),
        hex(Header.emptyFrame(Protocol.KIND_NOTICE, Protocol.NOTICE_ENDED, 0)));
    assertEquals(
        new Header(0, Protocol.KIND_CALL, Header.CANCELLABLE, get, 7),
        Header.readFrom(frame("cancellable")));
  }

  @Test
  void aLengthBeyondTheLimitIsRefusedFromTheHeaderAlone() {
    for (int length : new int[] {Protocol.MAX_PAYLOAD + 1, Integer.MAX_VALUE, -1}) {
      ByteBuffer header = ByteBuffer.allocate(Header.LENGTH);
      new Header(length, Protocol.KIND_REPLY, 0, 1, 1).writeTo(header);
      assertThrows(MalformedException.class, () -> Header.readFrom(header.flip()));
    }
  }

  @Test
  void aCallLongerThanTheLimitIsNotEncoded() {
    PutCall put = new PutCall();
    put.body = new byte[2000];
    assertThrows(
        MalformedException.class, () -> new Encoder().frame(Protocol.KIND_CALL, 0, 1, put, 2000));
  }

  @Test
  void aDamagedReplyDecodesOrIsMalformed() {
    Random random = new Random(1);
    int malformed = 0;
    for (String sample : samples().toList()) {
      for (int round = 0; round < 200; round++) {
        ByteBuffer payload = payload(sample + " reply").slice();
        payload.put(random.nextInt(payload.limit()), (byte) random.nextInt());
        payload.limit(payload.limit() - random.nextInt(3));
        try {
          decodeCall(sample).decodeReply(payload);
        } catch (MalformedException expected) {
          malformed++;
        }
      }
    }
    assertTrue(malformed > 0);
  }

  private static Call decodeCall(String sample) {
    ByteBuffer frame = frame(sample + " call");
    Call call = Protocol.newCall(Header.readFrom(frame).verb());
    call.fields(new Decoder(frame, false));
    return call;
  }

  private static ByteBuffer frame(String name) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(frames.get(name)));
  }

  private static ByteBuffer payload(String name) {
    return frame(name).position(Header.LENGTH);
  }

  private static String hex(ByteBuffer frame) {
    byte[] bytes = new byte[frame.remaining()];
    frame.get(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
