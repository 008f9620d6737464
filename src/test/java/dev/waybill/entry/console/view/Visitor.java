package dev.waybill.entry.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.support.json.Json;
import dev.waybill.support.json.UrlEncoding;
import dev.waybill.testing.TestHome;
import dev.waybill.testing.TestNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Someone at the console without a browser: keeps cookies, follows redirects and sends the forms that a page holds. */
public final class Visitor {
    public record Sheet(HttpResponse<String> response, Document html) {
        public int status() {
            return response.statusCode();
        }

        public String path() {
            return response.uri().getRawPath();
        }

        public String address() {
            return path() + "?" + response.uri().getRawQuery();
        }

        public String text(String selector) {
            return html.select(selector).text();
        }

        public List<String> offers() {
            return html.select(".offer").eachAttr("id");
        }
    }

    public final CookieManager cookies = new CookieManager();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(cookies)
            .followRedirects(HttpClient.Redirect.NORMAL)
            .build();

    public static Visitor signedIn(String client) {
        var visitor = new Visitor();
        assertThat(visitor.post("/sign-in", Map.of("token", TestHome.token(client)))
                        .path())
                .isEqualTo("/");
        return visitor;
    }

    public Sheet open(String target) {
        return send(request(target));
    }

    /** A link to another site. */
    public Sheet follow(String url) {
        return send(HttpRequest.newBuilder(URI.create(url)).header("Accept", "text/html"));
    }

    /** @param typed names and values in turn, which replace what the form holds */
    public Sheet submit(Sheet sheet, String selector, String... typed) {
        var form = (FormElement) sheet.html().expectFirst(selector).expectFirst("form");
        var fields = new HashMap<String, String>();
        form.formData().forEach(field -> fields.put(field.key(), field.value()));
        for (int i = 0; i < typed.length; i += 2) {
            fields.put(typed[i], typed[i + 1]);
        }
        return send(posting(form.attr("action"), fields)
                .header("Origin", TestNode.shared().home().url()));
    }

    public Sheet post(String target, Map<String, String> fields, String... headers) {
        HttpRequest.Builder request = posting(target, fields);
        return send(headers.length == 0 ? request : request.headers(headers));
    }

    private static HttpRequest.Builder posting(String target, Map<String, String> fields) {
        return request(target)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(HttpRequest.BodyPublishers.ofString(UrlEncoding.query(Json.MAPPER.valueToTree(fields))));
    }

    private static HttpRequest.Builder request(String target) {
        return HttpRequest.newBuilder(URI.create(TestNode.shared().home().url() + target))
                .header("Accept", "text/html")
                .timeout(Duration.ofSeconds(60));
    }

    private Sheet send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Sheet(response, Jsoup.parse(response.body()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
