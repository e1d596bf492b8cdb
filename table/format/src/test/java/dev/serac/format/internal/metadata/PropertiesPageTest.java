package dev.serac.format.internal.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PropertiesPageTest {
    @Test
    void theManualListsEveryPropertyThatIsHonoured() throws IOException {
        String pages = Files.readString(Path.of("../../docs/properties.md"))
                + Files.readString(Path.of("../../docs/maintain.md"));

        assertThat(TableProperties.all())
                .isNotEmpty()
                .allSatisfy(
                        property -> assertThat(pages).contains(property.name().replace("serac.maintain.", "")));
    }
}
