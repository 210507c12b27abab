/** The constants with which programs configure connection factories and destinations. */
package com.ibm.msg.client.jakarta.wmq;
