#pragma once

#include <libxml/tree.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace propsynth::io {

/// An XML file in any encoding. Entities are refused, so nothing outside the file is ever read.
class Xml {
 public:
  /// Throws InputError, with the line, for text that is not XML or is nested beyond the limit.
  Xml(std::string_view bytes, std::string label);

  [[nodiscard]] xmlNode* root() const { return xmlDocGetRootElement(document_.get()); }
  [[nodiscard]] const std::string& label() const { return label_; }
  /// "file:line".
  [[nodiscard]] std::string place(const xmlNode* node) const;
  /// The elements or attributes that an XPath selects. Every prefix in it stands for the root's namespace.
  [[nodiscard]] std::vector<xmlNode*> select(const std::string& path) const;
  /// As UTF-8, with every element on the line where it was read.
  [[nodiscard]] std::string text() const;

 private:
  std::string label_;
  std::unique_ptr<xmlDoc, decltype(&xmlFreeDoc)> document_;
};

/// Without its prefix.
std::string_view name_of(const xmlNode* node);
std::string_view namespace_of(const xmlNode* node);
/// Empty if the element does not have it.
std::string attribute(const xmlNode* element, const char* name);
/// As XML Schema spells it.
inline bool is_true(std::string_view value) { return value == "true" || value == "1"; }
/// Whether all of a text is one number.
bool is_number(std::string text);
/// Of a text node, an attribute or an element.
std::string content_of(const xmlNode* node);
/// The child elements, or those called `name`. None for a null parent.
std::vector<xmlNode*> children(const xmlNode* parent, std::string_view name = {});
/// The first child element called `name`, or null.
xmlNode* child(const xmlNode* parent, std::string_view name);
void remove(xmlNode* node);

inline const xmlChar* xml_text(const char* text) { return reinterpret_cast<const xmlChar*>(text); }

}  // namespace propsynth::io
