/**
 * Single sign-on: finds out from an OpenID Connect issuer who someone is, and makes a client of them. Spring Security's OAuth 2 classes
 * are loaded only once a home names an issuer.
 */
@org.jspecify.annotations.NullMarked
package dev.waybill.service.signin;
