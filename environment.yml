# What the build and the tests need, for machines without root. See docs/install.md.
name: propsynth
channels: [conda-forge]
dependencies:
  - gxx >=16
  - gcc >=16
  - cmake >=4.4
  - ninja
  - pkg-config
  - bzip2
  - cli11
  - eigen
  - fmt
  - icu
  - libarchive
  - libboost-devel
  - libsbml
  - libtorch * cpu_generic*
  - libxml2-devel
  - nettle
  - nlohmann_json
  - sleef
  - tbb-devel
  - xbyak
  - zlib
  # For the tests alone.
  - gmock
  - jsonschema
