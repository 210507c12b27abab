package io.github.emcue.junit;

import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;

/** Carries out {@link WithQueueManager}. */
final class Injection implements BeforeEachCallback, AfterEachCallback, ParameterResolver {
  @Override
  public void beforeEach(ExtensionContext context) {
    WithQueueManager wanted =
        Stream.iterate(context, Objects::nonNull, inner -> inner.getParent().orElse(null))
            .flatMap(
                c ->
                    AnnotationSupport.findAnnotation(c.getElement(), WithQueueManager.class)
                        .stream())
            .findFirst()
            .orElseThrow();
    QueueManager.Builder builder = QueueManager.builder().name(wanted.name());
    Stream.of(wanted.mqscResources()).forEach(builder::mqscResource);
    Stream.of(wanted.mqsc()).forEach(builder::mqsc);
    store(context).put(QueueManager.class, builder.start());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    QueueManager qm = store(context).remove(QueueManager.class, QueueManager.class);
    if (qm != null) {
      qm.close();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == QueueManager.class || Factories.isFactory(type);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    QueueManager qm = store(context).get(QueueManager.class, QueueManager.class);
    if (qm == null) {
      throw new ParameterResolutionException(
          "@WithQueueManager starts a queue manager for each test, so there is none yet; for one"
              + " that serves a whole class, use @RegisterExtension on a static field");
    }
    Class<?> type = parameter.getParameter().getType();
    return type == QueueManager.class ? qm : qm.connectionFactory(type);
  }

  private static ExtensionContext.Store store(ExtensionContext context) {
    return context.getStore(ExtensionContext.Namespace.create(Injection.class));
  }
}
