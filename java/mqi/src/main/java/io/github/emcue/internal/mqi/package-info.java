/** What the packages under com.ibm.mq share, and must not show to programs. */
package io.github.emcue.internal.mqi;
