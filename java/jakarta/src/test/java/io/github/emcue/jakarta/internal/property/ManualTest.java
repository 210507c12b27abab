package io.github.emcue.jakarta.internal.property;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Checks the manual's tables of properties. Run it with -Dupdate=true to rewrite them. */
class ManualTest {
  private static final Path PAGE = Path.of("../../docs/reference/java-names.md");

  @Test
  void theTablesAreCurrent() throws IOException {
    String page = Files.readString(PAGE);
    String current = fill(page, "factories", FactoryProperties.TABLE.definitions().stream());
    current =
        fill(
            current,
            "destinations",
            Stream.of(DestinationProperties.QUEUE, DestinationProperties.TOPIC)
                .flatMap(table -> table.definitions().stream()));
    if (Boolean.getBoolean("update")) {
      Files.writeString(PAGE, current);
    }
    assertTrue(
        current.equals(Files.readString(PAGE)),
        PAGE + " is stale: run this test with -Dupdate=true");
  }

  private static String fill(String page, String name, Stream<Definition> definitions) {
    String start = "<!-- generated: " + name + " -->\n";
    assertTrue(page.contains(start), start);
    int from = page.indexOf(start) + start.length();
    return page.substring(0, from)
        + render(definitions.toList())
        + page.substring(page.indexOf("<!-- end -->", from));
  }

  private static String render(List<Definition> definitions) {
    String rows =
        definitions.stream()
            .filter(d -> d.support() != Definition.Support.NO_EFFECT)
            .map(ManualTest::row)
            .distinct()
            .collect(Collectors.joining());
    String idle =
        definitions.stream()
            .filter(d -> d.support() == Definition.Support.NO_EFFECT)
            .map(d -> "`" + d.key() + "`")
            .distinct()
            .collect(Collectors.joining(", "));
    return "\n| Key | In JNDI | Default | Values | What is refused |\n|---|---|---|---|---|\n"
        + rows
        + "\nThese are checked and kept, and have no effect: "
        + idle
        + ".\n\n";
  }

  private static String row(Definition d) {
    String initial = Objects.toString(d.initial(), "");
    return String.join(
            " | ",
            "| `" + d.key() + "`",
            String.join(", ", d.adminNames()),
            initial,
            d.allowed().replace("*", "`*`"),
            d.fix())
        + " |\n";
  }
}
