/** Tests of the classes in com.ibm.mq, its headers and PCF against a queue manager. */
package io.github.emcue.tests.mqi;
