/**
 * The properties of factories, destinations and the other JMS objects: their tables, and the map
 * that holds their values.
 *
 * <p>A stored value has its definition's type, is valid, and differs from its default. So two
 * objects with the same settings have equal maps, however those were set.
 */
package io.github.emcue.jakarta.internal.property;
