#include "xml.hpp"

#include <fmt/format.h>
#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <cstring>
#include <regex>

#include "limits.hpp"
#include "propsynth/error.hpp"

namespace propsynth::io {
namespace {

std::string_view view(const xmlChar* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

/// The first thing found wrong while parsing.
struct Complaint {
  int line = 0;
  std::string cause;
};

void stop(void* parser, std::string cause) {
  auto* context = static_cast<xmlParserCtxt*>(parser);
  auto* complaint = static_cast<Complaint*>(context->_private);
  if (complaint->cause.empty()) *complaint = {xmlSAX2GetLineNumber(context), std::move(cause)};
  context->wellFormed = 0;
  context->disableSAX = 1;
}

bool looks_like_html(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 4096);
  return (boost::icontains(head, "<!doctype html") || boost::icontains(head, "<html")) &&
         !boost::contains(head, "<sbml") && !boost::contains(head, "<sedML");
}

template <class... Rest>
void start_element(void* parser, const xmlChar* name, Rest... rest) {
  auto* context = static_cast<xmlParserCtxt*>(parser);

  if (static_cast<std::size_t>(context->nodeNr) >= limits::nesting) {
    stop(parser, fmt::format("elements are nested deeper than the limit of {}", limits::nesting));
  }
  xmlSAX2StartElementNs(parser, name, rest...);
}

void note_error(void* parser, const xmlError* error) {
  if (error->level != XML_ERR_FATAL) return;
  const auto* input = static_cast<xmlParserCtxt*>(parser)->input;
  const bool cut_short = input != nullptr && input->cur >= input->end;
  stop(parser, error->code == XML_ERR_DOCUMENT_EMPTY ? "this is not an XML file"
               : cut_short                           ? "the XML ends too early; the file is truncated"
                                                     : "malformed XML: " +
                                 boost::trim_copy(std::string(error->message, std::strcspn(error->message, "\n"))));
}

/// Removes line breaks, then puts back as many before each element as bring it to its old line.
void restore_lines(xmlNode* parent, long& line) {
  for (xmlNode *node = parent->children, *next = nullptr; node != nullptr; node = next) {
    next = node->next;
    if (node->type == XML_TEXT_NODE) {
      std::string text(view(node->content));
      std::ranges::replace(text, '\n', ' ');
      xmlNodeSetContent(node, xml_text(text.c_str()));
    } else if (node->type == XML_ELEMENT_NODE) {
      if (const long behind = xmlGetLineNo(node) - line; behind > 0) {
        xmlAddPrevSibling(node, xmlNewText(xml_text(std::string(behind, '\n').c_str())));
        line += behind;
      }
      restore_lines(node, line);
    } else {
      remove(node);
    }
  }
}

}  // namespace

Xml::Xml(std::string_view bytes, std::string label) : label_(std::move(label)), document_(nullptr, xmlFreeDoc) {
  const std::unique_ptr<xmlParserCtxt, decltype(&xmlFreeParserCtxt)> context(xmlNewParserCtxt(), xmlFreeParserCtxt);
  Complaint complaint;
  context->_private = &complaint;
  context->sax->serror = [](void* parser, auto* error) { note_error(parser, error); };
  context->sax->startElementNs = start_element;
  context->sax->entityDecl = [](void* parser, auto...) { stop(parser, "XML entities are not read"); };

  // Pasting a file into an editor often leaves blank lines above the declaration, which XML forbids.
  const std::size_t start = bytes.find_first_not_of(" \t\r\n");
  std::string reordered;
  if (const std::size_t end = bytes.find("?>");
      start > 0 && end != std::string_view::npos && bytes.substr(start).starts_with("<?xml")) {
    reordered = bytes;
    std::rotate(reordered.data(), reordered.data() + start, reordered.data() + end + 2);
    bytes = reordered;
  }
  document_.reset(xmlCtxtReadMemory(context.get(), bytes.data(), static_cast<int>(bytes.size()), nullptr, nullptr,
                                    XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_BIG_LINES | XML_PARSE_NOCDATA));
  if (looks_like_html(bytes))
    throw InputError(fmt::format("{}: this is an HTML page, not SBML; did a download fail?", label_));
  if (!complaint.cause.empty()) throw InputError(fmt::format("{}:{}: {}", label_, complaint.line, complaint.cause));
  if (!document_ || root() == nullptr) throw InputError(fmt::format("{}: this is not an XML file", label_));
}

std::string Xml::place(const xmlNode* node) const { return fmt::format("{}:{}", label_, xmlGetLineNo(node)); }

std::vector<xmlNode*> Xml::select(const std::string& path) const {
  const std::unique_ptr<xmlXPathContext, decltype(&xmlXPathFreeContext)> context(xmlXPathNewContext(document_.get()),
                                                                                 xmlXPathFreeContext);
  context->error = [](void*, auto*) {};
  const std::string space(namespace_of(root()));
  const std::regex prefix(R"(/(\w+):\w)");
  for (std::sregex_iterator match(path.begin(), path.end(), prefix), end; match != end; ++match) {
    xmlXPathRegisterNs(context.get(), xml_text(match->str(1).c_str()), xml_text(space.c_str()));
  }
  const std::unique_ptr<xmlXPathObject, decltype(&xmlXPathFreeObject)> found(
      xmlXPathEval(xml_text(path.c_str()), context.get()), xmlXPathFreeObject);
  if (!found || found->nodesetval == nullptr) return {};
  return {found->nodesetval->nodeTab, found->nodesetval->nodeTab + found->nodesetval->nodeNr};
}

std::string Xml::text() const {
  long line = xmlGetLineNo(root());
  std::string result = R"(<?xml version="1.0" encoding="UTF-8"?>)" + std::string(std::max(line - 1, 0L), '\n');
  restore_lines(root(), line);
  xmlOutputBuffer* buffer = xmlAllocOutputBuffer(nullptr);
  xmlNodeDumpOutput(buffer, document_.get(), root(), 0, 0, "UTF-8");
  result += view(xmlOutputBufferGetContent(buffer));
  xmlOutputBufferClose(buffer);
  return result;
}

std::string_view name_of(const xmlNode* node) { return view(node->name); }

std::string_view namespace_of(const xmlNode* node) { return node->ns == nullptr ? "" : view(node->ns->href); }

std::string attribute(const xmlNode* element, const char* name) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> value(xmlGetProp(element, xml_text(name)), xmlFree);
  return std::string(view(value.get()));
}

bool is_number(std::string text) {
  boost::trim(text);
  char* end = nullptr;
  std::ignore = std::strtod(text.c_str(), &end);
  return !text.empty() && *end == 0 && !boost::icontains(text, "x");
}

std::string content_of(const xmlNode* node) {
  const std::unique_ptr<xmlChar, xmlFreeFunc> value(xmlNodeGetContent(node), xmlFree);
  return boost::trim_copy(std::string(view(value.get())));
}

std::vector<xmlNode*> children(const xmlNode* parent, std::string_view name) {
  std::vector<xmlNode*> found;
  for (xmlNode* node = parent == nullptr ? nullptr : parent->children; node != nullptr; node = node->next) {
    if (node->type == XML_ELEMENT_NODE && (name.empty() || name_of(node) == name)) found.push_back(node);
  }
  return found;
}

xmlNode* child(const xmlNode* parent, std::string_view name) {
  const std::vector<xmlNode*> found = children(parent, name);
  return found.empty() ? nullptr : found.front();
}

void remove(xmlNode* node) {
  xmlUnlinkNode(node);
  xmlFreeNode(node);
}

}  // namespace propsynth::io
