package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"robotaudit/audit"
)

// A bucket is storage on an S3-compatible server.
type bucket struct {
	client       *minio.Client
	name, prefix string
}

// openBucket uses the keys that it is given, and looks for no others.
func openBucket(ctx context.Context, place string, env func(string) string) (*bucket, error) {
	address, err := url.Parse(place)
	if err != nil || address.Scheme != "https" && address.Scheme != "http" || address.User != nil || strings.Trim(address.Path, "/") == "" {
		return nil, audit.BadInputf("%s is not a bucket's address: write it like https://s3.example.com/bucket, with the keys in %s and %s", StoreVariable, KeyVariable, SecretVariable)
	}
	key, secret := strings.TrimSpace(env(KeyVariable)), strings.TrimSpace(env(SecretVariable))
	if key == "" || secret == "" {
		return nil, audit.BadInputf("set %s and %s to the bucket's access key and secret key", KeyVariable, SecretVariable)
	}
	b := &bucket{}
	b.name, b.prefix, _ = strings.Cut(strings.Trim(address.Path, "/"), "/")
	b.client, err = minio.New(address.Host, &minio.Options{
		Creds: credentials.NewStaticV4(key, secret, ""), Secure: address.Scheme == "https", Region: env(RegionVariable),
	})
	if err != nil {
		return nil, audit.BadInputf("%s: %w", StoreVariable, err)
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	exists, err := b.client.BucketExists(ctx, b.name)
	if err != nil {
		return nil, fmt.Errorf("cannot use the bucket that %s names: %w", StoreVariable, plain(err))
	}
	if !exists {
		return nil, audit.BadInputf("there is no bucket %s at %s: make it first", b.name, StoreVariable)
	}
	return b, nil
}

func (b *bucket) key(name string) string { return path.Join(b.prefix, name) }

func (b *bucket) put(ctx context.Context, name string, content io.Reader, size int64) error {
	_, err := b.client.PutObject(ctx, b.name, b.key(name), content, size, minio.PutObjectOptions{ContentType: "application/zip"})
	return plain(err)
}

func (b *bucket) get(ctx context.Context, name string, to io.Writer) error {
	object, err := b.client.GetObject(ctx, b.name, b.key(name), minio.GetObjectOptions{})
	if err != nil {
		return plain(err)
	}
	defer object.Close()
	_, err = io.Copy(to, object)
	return plain(err)
}

func (b *bucket) list(ctx context.Context, group string) (names []string, err error) {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.key(group) + "/"}) {
		if object.Err != nil {
			return nil, plain(object.Err)
		}
		names = append(names, group+"/"+path.Base(object.Key))
	}
	return names, nil
}

func (b *bucket) remove(ctx context.Context, name string) error {
	return plain(b.client.RemoveObject(ctx, b.name, b.key(name), minio.RemoveObjectOptions{}))
}

// plain keeps only the code of a server's refusal, whose text may quote the access key.
func plain(err error) error {
	refusal, refused := errors.AsType[minio.ErrorResponse](err)
	switch {
	case !refused:
		return err
	case refusal.Code == minio.NoSuchKey:
		return os.ErrNotExist
	case refusal.StatusCode == http.StatusForbidden:
		return fmt.Errorf("the server answered %s: check %s, %s and what they may do", refusal.Code, KeyVariable, SecretVariable)
	}
	return fmt.Errorf("the server answered %d %s", refusal.StatusCode, refusal.Code)
}
