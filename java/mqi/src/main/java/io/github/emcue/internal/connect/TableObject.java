package io.github.emcue.internal.connect;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * An object in a channel table, whose keys may be in any case. A member that is wrong gives an
 * IllegalArgumentException that names its path.
 */
final class TableObject {
  private static final Pattern ABOUT_TLS =
      Pattern.compile("(?i)transmis|secur|cipher|certif|peer|ssl|tls");
  private static final Pattern COMMENT = Pattern.compile("(?i)comment|note|^[^a-z]");

  private final String path;
  private final Map<String, JsonElement> members = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Passes over an unknown key, unless that may be a misspelt or misplaced request for TLS. */
  TableObject(String path, JsonElement element, String... keysAboutTls) {
    this.path = path;
    if (!element.isJsonObject()) {
      throw wrong("must be an object, in { }");
    }
    for (var member : element.getAsJsonObject().entrySet()) {
      String key = member.getKey();
      members.put(key, member.getValue());
      if (ABOUT_TLS.matcher(key).find()
          && !COMMENT.matcher(key).find()
          && List.of(keysAboutTls).stream().noneMatch(key::equalsIgnoreCase)) {
        throw wrong(
            "has \"%.64s\", which is not known there and may be meant for TLS; check its spelling and place"
                .formatted(key));
      }
    }
  }

  IllegalArgumentException wrong(String problem) {
    return new IllegalArgumentException(path + " " + problem);
  }

  private IllegalArgumentException wrong(String key, String problem) {
    return new IllegalArgumentException(path + "." + key + " " + problem);
  }

  TableObject object(String key, String... keysAboutTls) {
    return new TableObject(
        path + "." + key, members.getOrDefault(key, new JsonObject()), keysAboutTls);
  }

  List<TableObject> list(String key, int limit, String... keysAboutTls) {
    List<TableObject> objects = new ArrayList<>();
    JsonElement value = members.get(key);
    if (value == null) {
      return objects;
    }
    if (!value.isJsonArray() || value.getAsJsonArray().size() > limit) {
      throw wrong(key, "must be a list, in [ ], of at most " + limit + " entries");
    }
    for (JsonElement element : value.getAsJsonArray()) {
      objects.add(
          new TableObject(path + "." + key + "[" + objects.size() + "]", element, keysAboutTls));
    }
    return objects;
  }

  String text(String key) {
    JsonElement value = members.get(key);
    if (value == null) {
      return "";
    }
    if (!value.isJsonPrimitive() || !value.getAsJsonPrimitive().isString()) {
      throw wrong(key, "must be text in quotes");
    }
    if (TextFile.isDamaged(value.getAsString())) {
      throw wrong(key, "has bytes that are not UTF-8; save the table as UTF-8");
    }
    return value.getAsString().strip();
  }

  int number(String key, int most, int otherwise) {
    JsonElement value = members.get(key);
    if (value == null) {
      return otherwise;
    }
    String digits = value.isJsonPrimitive() ? value.toString() : "";
    if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) > most) {
      throw wrong(key, "must be a whole number from 0 to " + most + ", without quotes");
    }
    return Integer.parseInt(digits);
  }

  /** Returns the index of a member's word. That of a member which is absent is 0. */
  int choice(String key, String... words) {
    String word = text(key);
    for (int i = 0; i < words.length; i++) {
      if (word.isEmpty() || words[i].equalsIgnoreCase(word)) {
        return i;
      }
    }
    throw wrong(key, "must be one of " + String.join(", ", words));
  }
}
