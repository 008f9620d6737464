/**
 * Single sign-on: finds out from an OpenID Connect issuer who someone is, and makes a client of them. Nothing of Spring Security's OAuth 2
 * is set up until a home names an issuer.
 */
@org.jspecify.annotations.NullMarked
package dev.waybill.service.signin;
