debian libreoffice-calc libreoffice-writer libreoffice-impress fonts-ipafont-gothic poppler-utils poppler-data \
  debian-reference-en debian-reference-ja developers-reference-ja
