/** Two of IBM's internal utilities, which public programs call. */
package com.ibm.msg.client.jakarta.wmq.common.internal;
