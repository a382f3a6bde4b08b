#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>
#include <boost/algorithm/string/replace.hpp>

#include "propsynth/error.hpp"
#include "support/sbml_text.hpp"

namespace propsynth::io {
namespace {

using support::Folder;
using support::Sbml;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Members = std::map<std::string, std::string>;

std::string packed(const Members& members, int format = ARCHIVE_FORMAT_ZIP, int filter = ARCHIVE_FILTER_NONE) {
  std::string bytes(4U << 20U, '\0');
  std::size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format(writer, format);
  archive_write_add_filter(writer, filter);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string model_with(double k) { return Sbml().parameter("k", k).text(); }
double k_of(const model::Model& model) { return model.quantities[model.find("k").value()].initial.value().number(); }
model::Model read_archive(const std::string& bytes) { return read_model(Folder().write("model.omex", bytes)); }

std::string experiment(const std::string& change) {
  return fmt::format(R"(<sedML xmlns="http://sed-ml.org/sed-ml/level1/version3" level="1" version="3">
    <listOfSimulations><uniformTimeCourse id="run" initialTime="0" outputStartTime="0" outputEndTime="42" numberOfPoints="9"/></listOfSimulations>
    <listOfModels><model id="base" source="../b.xml"/><model id="changed" source="#base"><listOfChanges>
    {}</listOfChanges></model></listOfModels>
    <listOfTasks><task id="figure" modelReference="changed" simulationReference="run"/></listOfTasks></sedML>)",
                     change);
}

std::string setting(const std::string& id) {
  return fmt::format(
      R"(<changeAttribute target="/sbml:sbml/sbml:model/sbml:listOfParameters/sbml:parameter[@id='{}']/@value" newValue="7"/>)",
      id);
}

TEST(Archive, CompressedSbmlIsRead) {
  for (const int filter : {ARCHIVE_FILTER_GZIP, ARCHIVE_FILTER_BZIP2, ARCHIVE_FILTER_XZ}) {
    EXPECT_EQ(k_of(read_archive(packed({{"m", model_with(3)}}, ARCHIVE_FORMAT_RAW, filter))), 3);
  }
}

TEST(Archive, TheModelIsFoundWhateverTheManifestSays) {
  const std::string manifest =
      R"(<omexManifest><content location="./b.xml" format="application/xml" master="true"/></omexManifest>)";
  EXPECT_EQ(
      k_of(read_archive(packed({{"figure.png", "\x89PNG"}, {"data.xml", "<data/>"}, {"m/model.sbml", model_with(3)}}))),
      3);
  EXPECT_EQ(
      k_of(read_archive(packed({{"manifest.xml", manifest}, {"a.xml", model_with(1)}, {"b.xml", model_with(2)}}))), 2);
}

TEST(Archive, ItsExperimentGivesTheHorizonAndChanges) {
  const model::Model model = read_archive(
      packed({{"a.xml", "<sbml/>"}, {"b.xml", model_with(2)}, {"runs/e.sedml", experiment(setting("k"))}}));
  EXPECT_EQ(k_of(model), 7);
  EXPECT_EQ(model.horizon, 42);
  EXPECT_THAT(model.notes, ::testing::Contains(HasSubstr("task 'figure'")));
}

TEST(Archive, AnExperimentCanBeGivenBesideAPlainModel) {
  const Folder folder;
  const auto with = [&](const std::string& change) {
    return read_model(folder.write("m.xml", model_with(2)), {.sedml = folder.write("e.sedml", experiment(change))});
  };
  EXPECT_EQ(k_of(with(setting("k"))), 7);
  EXPECT_FALSE(with(R"(<removeXML target="/s:sbml/s:model/s:listOfParameters/s:parameter"/>)").find("k"));
  EXPECT_THAT([&] { with(boost::replace_first_copy(setting("k"), "newValue=\"", "newValue=\"0,")); },
              ThrowsMessage<InputError>(HasSubstr("e.sedml:4: newValue is '0,")));
  EXPECT_THAT([&] { with("</listOfChanges><listofchanges/><listOfChanges>"); },
              ThrowsMessage<InputError>(HasSubstr("no part <listofchanges>")));
  EXPECT_THAT([&] { with(setting("other")); }, ThrowsMessage<InputError>(HasSubstr("e.sedml:4: the target")));
  EXPECT_THAT([&] { with(R"(<computeChange target="/s:sbml/s:model"/>)"); },
              ThrowsMessage<InputError>(HasSubstr("<computeChange> is not supported")));
}

TEST(Archive, BadOnesAreRefused) {
  const std::string whole = packed({{"m.xml", model_with(3)}});
  EXPECT_THAT([&] { read_archive(whole.substr(0, whole.size() / 2)); },
              ThrowsMessage<InputError>(HasSubstr("cannot unpack")));
  EXPECT_THAT(
      [] {
        read_archive(packed({{"notes.txt", "none"}}));
      },
      ThrowsMessage<InputError>(HasSubstr("holds no SBML model")));
  // Concatenated gzip streams are one file.
  const std::string megabyte = packed({{"m", std::string(1U << 20U, ' ')}}, ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP);
  std::string bomb;
  for (int i = 0; i < 300; ++i) bomb += megabyte;
  EXPECT_THAT([&] { read_archive(bomb); }, ThrowsMessage<InputError>(HasSubstr("limit of 256 MB")));
}

}  // namespace
}  // namespace propsynth::io
