package io.github.emcue.internal.connect;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.ibm.mq.constants.CMQC;
import com.ibm.mq.constants.CMQXC;
import io.github.emcue.internal.link.ConnectException;
import io.github.emcue.internal.reconnect.Policy.Delay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
  private static final String INI =
      """
      # Für alle
      channels: defrecon = qmgr
         ReconDelay=(1000, 200) (2000)
         MQReconnectTimeout=5
      ; another comment
      SSL:
      \tAllowOutboundSNI=n
      """;

  @TempDir Path folder;

  private Configuration read(byte[] text) throws Exception {
    Path file = Files.write(folder.resolve("my client.ini"), text);
    return new Configuration(Map.of("MQCLNTCF", "file://" + file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "windows-1252"})
  void theFileIsReadHoweverItWasSaved(String charset) throws Exception {
    Configuration configuration = read(INI.replace("\n", "\r\n").getBytes(charset));
    assertEquals(CMQXC.MQRCN_Q_MGR, configuration.defaultReconnect(CMQXC.MQRCN_NO));
    assertEquals(
        List.of(new Delay(1000, 200), new Delay(2000, 0)), configuration.reconnectDelays());
    assertEquals(5, configuration.reconnectSeconds());
    assertTrue(configuration.sendsHostName());
  }

  @Test
  void thePropertiesFileAndThenSystemPropertiesOverrideIt() throws Exception {
    String location = "com.ibm.msg.client.config.location";
    String timeout = "com.ibm.mq.cfg.Channels.MQReconnectTimeout";
    try {
      Path file = Files.writeString(folder.resolve("jms.config"), timeout + "=6");
      System.setProperty(location, file.toUri().toString());
      assertEquals(6, read(INI.getBytes(UTF_16)).reconnectSeconds());
      System.setProperty(timeout, "7");
      assertEquals(7, read(INI.getBytes(UTF_16)).reconnectSeconds());
    } finally {
      System.clearProperty(location);
      System.clearProperty(timeout);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TCP:\ns3cret", "\nPassword=s3cret", "CHANNELS:\nReconDelay=s3cret"})
  void aMistakeIsNamedByItsLineAlone(String text) {
    var refusal =
        assertThrows(ConnectException.class, () -> read(text.getBytes(UTF_16)).reconnectDelays());
    assertEquals(CMQC.MQRC_CHANNEL_CONFIG_ERROR, refusal.result().reason());
    assertTrue(refusal.getMessage().contains("line 2"), refusal.getMessage());
    assertFalse(refusal.getMessage().contains("s3cret"), refusal.getMessage());
  }

  @Test
  void aSpareDataFolderCountsOnlyIfNobodyElseCanChangeIt() throws Exception {
    Path spare =
        Files.createDirectory(folder.resolve("emcue-" + Files.getAttribute(folder, "unix:uid")));
    Map<String, String> homeless = Map.of("TMPDIR", folder.toString());
    Files.setPosixFilePermissions(spare, PosixFilePermissions.fromString("rwxr-xr-x"));
    assertEquals(Optional.of(spare), DataFolder.find(homeless));
    Files.setPosixFilePermissions(spare, PosixFilePermissions.fromString("rwxrwxr-x"));
    assertEquals(Optional.empty(), DataFolder.find(homeless));
  }
}
