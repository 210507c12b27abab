/** The one class of IBM's lowest layer that programs name, when they print a chain of causes. */
package com.ibm.mq.jmqi;
