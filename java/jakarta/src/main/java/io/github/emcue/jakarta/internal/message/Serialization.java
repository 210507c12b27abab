package io.github.emcue.jakarta.internal.message;

import io.github.emcue.jakarta.internal.error.Problem;
import jakarta.jms.JMSException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;

/** Writes and reads the body of an ObjectMessage, under the allow-list and the JVM's filter. */
public final class Serialization {
  private Serialization() {}

  /** Returns an object's bytes. */
  public static byte[] write(Serializable object) throws JMSException {
    var bytes = new ByteArrayOutputStream();
    try (var out = new Output(bytes, AllowList.current())) {
      out.writeObject(object);
    } catch (IOException e) {
      throw Problem.NOT_SERIALIZED.exception("The object cannot be serialized: " + e, e);
    }
    return bytes.toByteArray();
  }

  /** Returns the object that bytes hold. */
  public static Serializable read(byte[] data) throws JMSException {
    try (var in = new Input(data, AllowList.current())) {
      // Setting a filter replaces the JVM's, so that must be merged in.
      in.setObjectInputFilter(
          ObjectInputFilter.merge(new Limits(data.length), in.getObjectInputFilter()));
      return (Serializable) in.readObject();
    } catch (IOException | ClassNotFoundException | RuntimeException e) {
      throw Problem.NOT_DESERIALIZED.exception("The object cannot be deserialized: " + e, e);
    } catch (StackOverflowError e) {
      throw Problem.NOT_DESERIALIZED.exception(
          "The object nests too deeply for this thread's stack.");
    }
  }

  /** Stops a short body from claiming much memory. */
  private static final class Limits implements ObjectInputFilter {
    private static final int MAX_DEPTH = 1000;
    private static final int SPARE_ELEMENTS = 1 << 20;

    /** Collections ask for tables that are some times longer than their contents. */
    private static final long ELEMENTS_PER_BYTE = 8;

    private long elementsLeft;

    Limits(int length) {
      elementsLeft = SPARE_ELEMENTS + ELEMENTS_PER_BYTE * length;
    }

    @Override
    public Status checkInput(FilterInfo info) {
      elementsLeft -= Math.max(0, info.arrayLength());
      return info.depth() > MAX_DEPTH || elementsLeft < 0 ? Status.REJECTED : Status.UNDECIDED;
    }
  }

  private static final class Output extends ObjectOutputStream {
    private final AllowList allowed;
    private boolean failed;

    Output(OutputStream out, AllowList allowed) throws IOException {
      super(out);
      this.allowed = allowed;
    }

    @Override
    protected void annotateClass(Class<?> type) throws IOException {
      // A failed write ends by serializing its own exception, which must not fail in turn.
      if (allowed != null && !failed) {
        failed = true;
        allowed.admit(type);
        failed = false;
      }
    }

    @Override
    protected void annotateProxyClass(Class<?> type) throws IOException {
      for (Class<?> implemented : type.getInterfaces()) {
        annotateClass(implemented);
      }
    }
  }

  private static final class Input extends ObjectInputStream {
    private final AllowList allowed;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    Input(byte[] data, AllowList allowed) throws IOException {
      super(new ByteArrayInputStream(data));
      this.allowed = allowed;
    }

    @Override
    protected Class<?> resolveClass(ObjectStreamClass description)
        throws IOException, ClassNotFoundException {
      try {
        return admitted(Class.forName(description.getName(), false, loader));
      } catch (ClassNotFoundException e) {
        // It is primitive, or the thread's loader cannot see it.
        return admitted(super.resolveClass(description));
      }
    }

    @Override
    @SuppressWarnings("deprecation") // Nothing else gives a proxy's class without making one.
    protected Class<?> resolveProxyClass(String[] names)
        throws IOException, ClassNotFoundException {
      Class<?>[] interfaces = new Class<?>[names.length];
      for (int i = 0; i < names.length; i++) {
        interfaces[i] = admitted(Class.forName(names[i], false, loader));
      }
      return Proxy.getProxyClass(loader, interfaces);
    }

    private Class<?> admitted(Class<?> type) throws IOException {
      if (allowed != null) {
        allowed.admit(type);
      }
      return type;
    }
  }
}
