/**
 * The Model Context Protocol at {@code /mcp}: a thin door onto {@code runs}, where each workflow is a tool. It keeps no
 * sessions, so any node answers any request.
 */
@NullMarked
package dev.waybill.mcp;

import org.jspecify.annotations.NullMarked;
