/** IBM's extensions to JMS that do not depend on the provider: properties and detailed errors. */
package com.ibm.msg.client.jakarta.jms;
