# Publishes the lab to GitHub Pages. docs/site.md says how to turn this on.
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    # A push is skipped where Pages is off, as it is in a new fork.
    if: github.event_name == 'workflow_dispatch' || github.event.repository.has_pages
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      FABL_SITE_CACHE: ${{ github.workspace }}/.site-cache
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ${{ env.FABL_SITE_CACHE }}
          key: site-${{ hashFiles('tests/constraints.txt') }}-${{ hashFiles('server/**/*.py', 'server/fabl/site/wheels.txt') }}
          restore-keys: site-${{ hashFiles('tests/constraints.txt') }}-
      # With the versions that the tests use.
      - run: pip install --constraint tests/constraints.txt --editable ".[site]"
      - name: Build, with the course if there is one
        run: |
          course=()
          if [ -d course ]; then course=(--lessons course --mazes course); fi
          fabl site _site "${course[@]}"
      - uses: actions/upload-pages-artifact@v4

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
