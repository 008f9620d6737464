package dev.waybill.core.answer;

import dev.waybill.support.json.Json;
import java.io.StringReader;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** An XML answer as JSON, for {@link PageSigns}. Elements that repeat are its records, and become a list that has nothing of them but their number. */
final class XmlOutline {
    private static final int MAX_ELEMENTS = 10_000;

    private final XMLStreamReader xml;
    private final int maxDepth;
    private int elements;

    private XmlOutline(XMLStreamReader xml, int maxDepth) {
        this.xml = xml;
        this.maxDepth = maxDepth;
    }

    /** Of text that stops being XML, it has what came before. */
    static JsonNode of(String text, int maxDepth) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        ObjectNode outline = Json.object();
        try {
            new XmlOutline(factory.createXMLStreamReader(new StringReader(text.stripLeading())), maxDepth)
                    .readInto(outline, 0);
            return outline;
        } catch (XMLStreamException broken) {
            return outline;
        }
    }

    /** Reads to the end of the present element, and returns its own text. */
    private String readInto(ObjectNode parent, int depth) throws XMLStreamException {
        String text = "";
        while (xml.hasNext() && xml.next() != XMLStreamReader.END_ELEMENT) {
            if (xml.isStartElement()) {
                add(parent, xml.getLocalName(), depth + 1);
            } else if (xml.isCharacters()) {
                text = xml.getText();
            }
        }
        return text;
    }

    private void add(ObjectNode parent, String name, int depth) throws XMLStreamException {
        JsonNode earlier = parent.get(name);
        if (name.equals("link")) {
            // Atom's, which only its rel tells from the others.
            ObjectNode link = Json.object().put("rel", xml.getAttributeValue(null, "rel"));
            if (elements++ < MAX_ELEMENTS) {
                listAt(parent, name).add(link);
            }
        } else if (earlier != null) {
            listAt(parent, name).addNull();
        } else if (depth <= maxDepth && elements++ < MAX_ELEMENTS) {
            ObjectNode element = parent.putObject(name);
            for (int i = 0; i < xml.getAttributeCount(); i++) {
                element.put(xml.getAttributeLocalName(i), xml.getAttributeValue(i));
            }
            String text = readInto(element, depth);
            if (!text.isBlank() || element.has("nil")) {
                parent.put(name, text.strip());
            }
            return;
        }
        skip();
    }

    private static ArrayNode listAt(ObjectNode parent, String name) {
        JsonNode earlier = parent.get(name);
        if (earlier instanceof ArrayNode list) {
            return list;
        }
        return earlier == null ? parent.putArray(name) : parent.putArray(name).addNull();
    }

    private void skip() throws XMLStreamException {
        for (int open = 1; open > 0; ) {
            xml.next();
            open += xml.isStartElement() ? 1 : xml.isEndElement() ? -1 : 0;
        }
    }
}
